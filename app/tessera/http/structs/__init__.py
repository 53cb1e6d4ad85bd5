"""The shapes of requests and replies, one module a topic. Structs check shape; SQL checks rules."""
