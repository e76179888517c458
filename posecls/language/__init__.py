"""Body language: cues that can be seen or heard. They are not a person's feelings or intent."""
