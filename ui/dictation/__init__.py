"""Speaking instead of typing, in quick-ask and in the chat."""
