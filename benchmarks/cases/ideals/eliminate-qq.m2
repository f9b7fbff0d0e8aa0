-- the equation of a parametrized surface over QQ
R = QQ[s,t,x,y,z];
print numgens eliminate({s,t}, ideal(x-s^3-t^2*s+1, y-t^3-s*t+2, z-s^2*t-t-s))
