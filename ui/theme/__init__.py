"""How every window looks: the tokens, the palette and style sheet made from them, and the icons."""
