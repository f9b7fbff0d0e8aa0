-- 20,000 small matrices of polynomials
R = QQ[x,y];
print sum(20000, i -> (A := matrix{{x,i},{y,x}}; size det(A*A+transpose A)))
