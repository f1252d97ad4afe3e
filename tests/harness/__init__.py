"""Real servers on loopback, and the real commands run against them."""
