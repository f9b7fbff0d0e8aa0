use m2k_syntax::*;

fn parse(text: &str) -> Result<Vec<Statement>, SyntaxError> {
    let mut parser = Parser::new(text);
    std::iter::from_fn(|| parser.next_statement(&mut || None).transpose()).collect()
}

fn grouped(expr: &Expr) -> String {
    match &expr.node {
        Node::Name(name) | Node::Quote(_, name) => name.clone(),
        Node::Binary(operator, left, right) => format!("({} {operator:?} {})", grouped(left), grouped(right)),
        Node::Prefix(operator, operand) => format!("({operator:?} {})", grouped(operand)),
        Node::Postfix(operator, operand) => format!("({} {operator:?})", grouped(operand)),
        Node::Bracketed(_, inside) => format!("[{}]", grouped(inside)),
        other => format!("{other:?}"),
    }
}

#[test]
fn operators_group_by_strength() {
    for (text, expected) in [
        ("a/p[x]/I", "(((a / p) SPACE [x]) / I)"),
        ("f g x^n!", "(f SPACE (g SPACE (x ^ (n !))))"),
        ("x^-n*y", "((x ^ (- n)) * y)"),
        ("a = b => c", "(a = (b => c))"),
        ("#L#i - n", "((# (L # i)) - n)"),
        ("a +\n b", "(a + b)"),
    ] {
        assert_eq!(grouped(&parse(text).unwrap()[0].expr), expected);
    }
}

#[test]
fn every_operator_is_one_token() {
    for operator in Operator::all() {
        assert_eq!(grouped(&parse(&format!("symbol {operator:?}")).unwrap()[0].expr), operator.name());
    }
}

#[test]
fn an_unclosed_bracket_is_pointed_at() {
    for text in ["a\nb = f(c, {d}", "a\nb = f(c +", "a\nb = f(c\nd = 2\ne = (3)", "a\nb = f(c]"] {
        assert_eq!(parse(text).unwrap_err().position, Position { line: 2, column: 5 }, "{text}");
    }
}

#[test]
fn strings_are_decoded() {
    for (text, expected) in [
        (r#""\x41\101\u00e9\t""#, "AAé\t"),
        ("///a////b/////", "a///b/"),
        ("-- old Mac\r\"a\rb\"", "a\nb"),
        ("\u{FEFF}\"a\r\nb\"\r\n", "a\nb"),
    ] {
        let Node::Literal(literal) = &parse(text).unwrap()[0].expr.node else { panic!("{text}") };
        assert_eq!(*literal, Literal::String(expected.into()));
    }
}

#[test]
fn deep_nesting_is_refused() {
    let deep = std::thread::Builder::new().stack_size(1 << 28).spawn(|| parse(&"(".repeat(20_000)).unwrap_err());
    assert!(deep.unwrap().join().unwrap().message.contains("nested"));
}
