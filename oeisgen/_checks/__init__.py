"""Findings about generators and files."""
