"""The checks behind `cardref doctor`."""
