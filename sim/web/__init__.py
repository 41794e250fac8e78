"""The live page: a server on this computer that follows the designer's saves."""
