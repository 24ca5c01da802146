"""The exit statuses of a command that did not finish."""

BAD_INPUT, TOO_LARGE, BUG, INTERRUPTED, PIPE_CLOSED = 2, 3, 70, 130, 141
TERMINATED = 143
