newPackage("Notebook", Headline => "rich output, progress and pictures", Keywords => {"Graphics"},
    PackageImports => {"Complexes", "Text"})

export {
    "applyWithProgress", "displayHtml", "displayLatex", "displayMarkdown", "displayPng", "displaySvg",
    "Picture", "Title", "XRange", "YRange",
    "bettiHeatMap", "newtonPolygon", "plot", "plotCurve", "staircase", "toSvg"}
importFrom(Core, {"displayProgress", "displayRich", "drawChart", "drawHeatMap", "notebookSvg", "thenClearProgress"})

Picture = new Type of HashTable
Picture.synonym = "picture"
picture := (description, svg) -> new Picture from {"description" => description, "svg" => svg}
net Picture := toString Picture := P -> "-* " | P#"description" | " *-"

toSvg = method()
toSvg Picture := P -> P#"svg"
html Picture := toSvg
Picture#(symbol notebookSvg) = toSvg

-- Displays

display := (form, content, plain) -> if not displayRich(form, content, plain) then print plain

displayHtml = method()
displayLatex = method()
displayMarkdown = method()
displayPng = method()
displaySvg = method()
displayHtml String := source -> display("HTML", source, source)
displayHtml Hypertext := x -> display("HTML", html x, toString net x)
displayLatex String := source -> display("LaTeX", source, source)
displayMarkdown String := source -> display("Markdown", source, source)
displayPng String := bytes -> display("PNG", bytes, "-* PNG image of " | #bytes | " bytes *-")
displaySvg String := source -> (
    if not match("<svg\\b", source) then error "expected the text of an SVG image";
    display("SVG", source, "-* SVG image *-"))
displaySvg Picture := P -> display("SVG", toSvg P, toString P)

-- Progress

secondsBetweenUpdates := 0.1
barWidth := 20
progressLine := (label, done, total, seconds) -> (
    filled := barWidth * done // total;
    concatenate(
        if label != "" then (label, " "), "[", filled : "#", barWidth - filled : ".", "] ",
        toString done, "/", toString total, ", ", toString floor seconds, " s"))

applyWithProgress = method()
applyWithProgress(ZZ, Function) := applyWithProgress(VisibleList, Function) := (items, f) -> (
    applyWithProgress("", items, f))
applyWithProgress(String, ZZ, Function) := (label, n, f) -> applyWithProgress(label, toList(0 ..< n), f)
applyWithProgress(String, VisibleList, Function) := (label, items, f) -> thenClearProgress(() -> (
    (done, seconds, nextUpdate) := (0, 0, 0);
    apply(items, item -> (
        if seconds >= nextUpdate then (
            displayProgress progressLine(label, done, #items, seconds);
            nextUpdate = seconds + secondsBetweenUpdates);
        timed := elapsedTiming f item;
        (done, seconds) = (done + 1, seconds + timed#0);
        timed#1))))

-- Charts. A layer is a kind of mark, the number of a colour, and the data.

isRealNumber := x -> instance(x, ZZ) or instance(x, QQ) or instance(x, RR) or instance(x, Constant) and x =!= ii
real := x -> (
    if not isRealNumber x or not isFinite numeric x then error("expected a finite real number, not ", toString x);
    numeric(53, x))
realPair := pair -> (
    if not instance(pair, VisibleList) or #pair != 2 then error("expected a pair of numbers, not ", toString pair);
    (real pair#0, real pair#1))
range := ends -> (
    (low, high) := realPair ends;
    if low >= high then error("expected a range with its lower end first, not ", toString ends);
    (low, high))
rangeAround := numbers -> (
    (low, high) := (min numbers, max numbers);
    room := if low == high then max(1, abs low / 10) else (high - low) / 20;
    (low - room, high + room))

titleIn := o -> if o.Title === null or instance(o.Title, String) then o.Title else error "expected Title to be a string"
layer := (kind, colour, points) -> (kind, (colour, apply(points, realPair)))
(wide, square) := ((560, 360), (440, 420))

chart := (o, axisNames, size, integral, window, layers) -> (
    drawChart((titleIn o, axisNames), (size, integral), apply(window, range), layers))

plot = method(Options => {Title => null, XRange => null, YRange => null})

plotPoints := (o, description, points, layers) -> (
    if #points == 0 then error "expected at least one point to plot";
    coordinates := apply((0, 1), axis -> apply(points, point -> (realPair point)#axis));
    window := (o.XRange ?? rangeAround coordinates#0, o.YRange ?? rangeAround coordinates#1);
    integral := apply((0, 1), axis -> all(points, point -> instance(point#axis, ZZ)));
    picture(description, chart(o, ("", ""), wide, integral, window, layers)))

plot VisibleList := o -> items -> (
    points := toList if all(items, item -> instance(item, VisibleList)) then items else pairs items;
    plotPoints(o, "plot of " | #points | if #points == 1 then " point" else " points", points, {layer("dots", 0, points)}))
plot(Function, VisibleList) := o -> (f, inputs) -> plot(apply(toList inputs, x -> (x, f x)), o)

samplesOfGraph := 500
plot(Function, Number, Number) := o -> (f, a, b) -> (
    (low, high) := range(a, b);
    -- The line is broken where the function has no real value.
    pieces := new MutableList from {{}};
    for i to samplesOfGraph do (
        x := min(high, low + (high - low) * i / samplesOfGraph);
        y := f x;
        if not instance(y, Number) and not instance(y, Constant) then error("expected a number, not ", toString y);
        if isRealNumber y and isFinite numeric y then pieces#-1 = append(pieces#-1, (x, y))
        else if #pieces#-1 > 0 then pieces##pieces = {});
    plotPoints(o ++ {XRange => o.XRange ?? (low, high)}, "graph of a function", flatten toList pieces,
        apply(toList pieces, piece -> layer("line", 0, piece))))

variableNames := R -> (
    if not instance(R, PolynomialRing) or numgens R != 2 then error "expected a polynomial ring in two variables";
    toSequence apply(gens R, toString))

curveLayers := (colour, f) -> (
    K := coefficientRing ring f;
    if K =!= ZZ and K =!= QQ and not instance(K, RealField) then error "expected coefficients in ZZ, QQ or RR";
    if f == 0 then error "expected a nonzero polynomial";
    -- The curve is found by changes of sign, which a repeated factor would hide.
    factors := if instance(K, RealField) then {f} else apply(toList factor f, first);
    apply(factors, g -> ("curve", (colour, apply(listForm g, (exponents, c) -> (exponents, real c))))))

plotCurve = method(Options => {Title => null, XRange => (-2, 2), YRange => (-2, 2)})
plotCurve RingElement := o -> f -> plotCurve({f}, o)
plotCurve Ideal := o -> I -> plotCurve(I_*, o)
plotCurve List := o -> curves -> (
    if #curves == 0 or not all(curves, f -> instance(f, RingElement)) or not same apply(curves, ring) then
        error "expected polynomials of one ring";
    names := variableNames ring first curves;
    picture(if #curves == 1 then "plane curve" else #curves | " plane curves",
        chart(o, names, square, (false, false), (o.XRange, o.YRange), flatten apply(pairs curves, curveLayers))))

-- The lattice is drawn from the origin to just beyond the points.
latticeEdge := points -> 1.5 + max append(flatten points, 1)
latticeChart := (o, names, edge, layers) -> chart(o, names, square, (true, true), 2 : (-0.5, edge), layers)
mostRings := 40

staircase = method(Options => {Title => null})
staircase Ideal := o -> I -> (
    names := variableNames ring I;
    corners := sort apply(flatten entries leadTerm gens gb I, m -> first exponents m);
    corners = select(unique corners, c -> not any(corners, d -> d != c and d#0 <= c#0 and d#1 <= c#1));
    edge := latticeEdge corners;
    steps := flatten for i to #corners - 1 list {{corners#i#0, if i == 0 then edge else corners#(i - 1)#1}, corners#i};
    outline := if #corners == 0 then {} else append(steps, {edge, last last corners});
    outside := if edge > mostRings then {} else (
        select(toList((0, 0) .. (floor edge, floor edge)), (i, j) -> not any(corners, c -> c#0 <= i and c#1 <= j)));
    picture("staircase with corners " | toString corners, latticeChart(o, names, edge, {
        layer("region", 0, append(outline, {edge, edge})), layer("line", 0, outline),
        layer("dots", 0, corners), layer("rings", 1, outside)})))

-- Andrew's monotone chain: the vertices of the convex hull, anticlockwise.
turnsLeft := (p, q, r) -> (q#0 - p#0) * (r#1 - p#1) > (q#1 - p#1) * (r#0 - p#0)
halfHull := points -> drop(fold((chain, point) -> (
    while #chain >= 2 and not turnsLeft(chain#-2, chain#-1, point) do chain = drop(chain, -1);
    append(chain, point)), {}, points), -1)
convexHull := points -> if #points == 1 then points else join(halfHull sort points, halfHull rsort points)

newtonPolygon = method(Options => {Title => null})
newtonPolygon RingElement := o -> f -> (
    names := variableNames ring f;
    if f == 0 then error "expected a nonzero polynomial";
    points := exponents f;
    if min flatten points < 0 then error "expected a polynomial without negative exponents";
    hull := convexHull points;
    picture("Newton polygon with vertices " | toString hull, latticeChart(o, names, latticeEdge points, {
        layer("region", 0, hull), layer("line", 0, append(hull, first hull)), layer("dots", 1, points)})))

bettiHeatMap = method(Options => {Title => null})
bettiHeatMap Complex := o -> C -> bettiHeatMap(betti C, o)
bettiHeatMap BettiTally := o -> B -> (
    cells := applyKeys(new HashTable from select(pairs B, (key, n) -> n != 0), (i, d, h) -> (h - i, i), plus);
    if #cells == 0 then error "expected a Betti table that is not zero";
    if min values cells < 0 then error "expected a Betti table without negative entries";
    (rows, columns) := apply((first, last), part -> (used := apply(keys cells, part); toList(min used .. max used)));
    picture("Betti heat map, " | #rows | " by " | #columns, drawHeatMap(titleIn o, apply(columns, toString),
        apply(rows, row -> (toString row, apply(columns, column -> cells#(row, column) ?? 0))))))
