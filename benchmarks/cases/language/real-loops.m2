-- arithmetic on reals of 53 bits
s = 0.;
for i to 2000000 do s = s + sqrt(i*1.0)/(i+1.5);
print s
