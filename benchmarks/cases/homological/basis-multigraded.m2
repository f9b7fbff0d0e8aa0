-- the monomials of one multidegree
R = QQ[x_1..x_12,Degrees=>{4:{1,0,0},4:{0,1,0},4:{0,0,1}}];
print numcols basis({7,7,6},R)
