"""Why a model gave a mention its label."""
