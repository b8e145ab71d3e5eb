"""The tabs on the right: Update, Weights, Neuron and Results."""
