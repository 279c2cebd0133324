"""Published methods, as their papers describe them: wu, kea and chains."""
