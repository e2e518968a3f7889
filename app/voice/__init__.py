"""Speech. All that touches the audio device runs in a child process."""
