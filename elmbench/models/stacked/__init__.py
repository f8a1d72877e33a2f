"""The stacked committee: tanh networks and kernel ELMs, weighted by how they predict rows left out."""
