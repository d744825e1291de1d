"""Files in and out. `inputs` reads texts, `corpus` reads and writes relations, and `formats` lists both."""
