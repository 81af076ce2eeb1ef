"""What `mindnet review` asks, what it offers, and the change that each answer makes."""
