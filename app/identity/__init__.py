"""Who the assistants are: their identities, each with every revision, and the interview that shapes one."""
