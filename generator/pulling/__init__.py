"""What every pull shares: logins, requests with retries, and writing to the content folder."""
