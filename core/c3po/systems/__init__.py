"""The paper's systems and pretrained models. None is imported while the default model serves."""
