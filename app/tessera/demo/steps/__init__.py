"""What other topics add to the demo. Each module's `run(case)` gets the showcase household, in name order."""
