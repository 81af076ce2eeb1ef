"""Which file or heading a link means, and what a broken link probably meant."""
