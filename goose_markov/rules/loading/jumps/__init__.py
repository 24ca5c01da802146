"""Lists of jumps, as people save, paste or type them. The text is only ever matched against patterns, never run."""
