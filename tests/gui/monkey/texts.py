"""What the random user types, pastes and opens."""

TYPED = ["", "0", "1", "2", "3", "7", "40", "0.01", "0,5", "-1", "1e9", "1e-9", "nan", "auto", "random", "1,2,3", "<b>"]
TYPED += ["York", "NA", "?, 7", "2024-02-29", "3, York, 2024-01-30"]
TABLES = {
    "sparse.svm": "+1 1:0.5 3:2\n-1 2:1.5\n+1 1:4\n-1 2:3 3:1\n",
    "one.csv": "size,kind\n1,<a>\n2,<a>\n5,b&b\n7,b&b\n",
    "wide.csv": "a;b;c;y\n1,5;2;9;0,5\n2;1;9;7,25\n4;NA;9;1\n5;3;9;2,5\n0;8;9;-4\n",
    "mixed.csv": "age,town,day,label\n30,York,2024-01-30,EU\n,Hull,2024-03-01,NA\n7,<b>,,EU\n52,,2023-12-24,AS\n"
    "?,York,2024-02-02,AS\n41,Hull,2024-05-05,EU\n19,York,2023-11-11,NA\n",
    "sales.csv": "day,shop,sold\n01/02/2024,a,1.5\n02/03/2024,b,4\n03/04/2024,a,2.25\n04/05/2024,b,9\n",
}
TERMS = ["", "x1", "x2, x1", "x1^2*x2, sin(x1)", "log(x1), x2", "sqrt(x2)", "exp(x1)^30", "x9", "x1,,", "<b>"]
