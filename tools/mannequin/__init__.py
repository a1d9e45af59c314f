"""The mannequin, in metres and degrees. It faces +Z, so +X is its left."""
