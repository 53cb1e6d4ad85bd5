"""One module a topic, each with a list `commands`. A name such as "audit verify" joins its group."""
