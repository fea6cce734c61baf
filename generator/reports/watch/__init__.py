"""What every report with subjects shares: their timelines, findings and calendar, each written once."""
