-- normalizations of a surface and of a curve
R = QQ[x,y,z]/ideal(x^6-z^6-y^2*z^4-z^3);
print numgens integralClosure R;
R = ZZ/101[x,y]/ideal(y^8-x^3*(1+x)^5);
print numgens integralClosure R
