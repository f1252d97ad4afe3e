"""What is known of each host's health. core/failures.py says what each failure means for it."""
