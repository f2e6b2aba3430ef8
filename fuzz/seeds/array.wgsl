alias World = array<array<mat3x2f, 2>>;
