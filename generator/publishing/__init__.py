"""Sending sites and seals to a folder, an SFTP server or a bucket."""
