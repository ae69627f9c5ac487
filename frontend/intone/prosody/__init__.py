"""Plans how each sentence sounds: pitch, rate, volume, range and pauses."""
