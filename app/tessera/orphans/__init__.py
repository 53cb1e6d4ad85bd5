"""Finding and compensating what finalize wrote for an application that never came to be."""
