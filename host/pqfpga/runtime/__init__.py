"""What every family's operations are made of: registers, job records, keys and signing."""
