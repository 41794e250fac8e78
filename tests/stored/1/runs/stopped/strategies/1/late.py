def dance(lap):
    return "throw" if lap > 1 else "hold"
