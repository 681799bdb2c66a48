"""The recipe for the router's weights.

Four log-linear models are fitted in turn, since each uses the one before: which words fill which parameter; where to
cut and which tool to choose; whether that tool is really meant; and whether its values are right. Each starts
from `priors.yaml` and is drawn back to it, so a few hundred cases are enough. It needs NumPy, and no neural training.
"""
