"""Operations on whole UB tiles. Each costs what the vector function that implements it would."""
