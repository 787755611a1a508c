"""Training and scoring what feeds the frozen decoder: adapters and eigenvoices."""
