"""Taking what the user says, and answering."""
