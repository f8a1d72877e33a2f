"""Ask/tell optimisers over real vectors. They know nothing of networks."""
