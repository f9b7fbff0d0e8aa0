//! Gives a ring that the library has made its engine side.

use std::sync::Arc;

use m2k_arith::{Domain, GaloisField, Scalar};
use m2k_factor::{Fractions, Residues};
use m2k_poly::{Block, Commutation, Degree, Matrix, Monoid, MonomialOrder, Poly, Position};
use m2k_runtime::{Handle, Native, Result, Symbol, Table, Value, Vm, bail};
use rug::Integer;

use crate::element::Element;
use crate::matrix::Entries;
use crate::module::{degree_of, degrees_of};
use crate::registry::Registry;
use crate::ring::{Kind, Ring, interrupt};

struct EngineMonoid(Monoid);

impl Native for EngineMonoid {}

pub fn register(vm: &mut Vm) {
    let integers = Ring::attach_numbers(vm, &vm.classes.zz, Domain::Integers, None);
    Ring::attach_numbers(vm, &vm.classes.qq, Domain::Rationals, Some(integers));
    vm.primitive("engineMonoid", monoid);
    vm.primitive("engineCompareMonomials", |vm: &mut Vm, monoid: Handle<EngineMonoid>, a: Vec<i32>, b: Vec<i32>| {
        Result::Ok(vm.ordering_symbol(Some(monoid.0.encode(&a)?.cmp(&monoid.0.encode(&b)?))))
    });
    vm.primitive("engineIsGlobal", |monoid: Handle<EngineMonoid>| monoid.0.is_global() || monoid.0.has_inverses());
    vm.primitive("attachPolynomialRing", polynomial_ring);
    vm.primitive("attachPrimeField", |vm: &mut Vm, table: Table, p: Integer| {
        let engine = m2k_poly::Ring::new(Domain::modulo(&p)?, Monoid::trivial(), interrupt(vm));
        Result::Ok(Ring::attach(&table, engine, Kind::Quotient, Some(Ring::integers(vm))))
    });
    vm.primitive("attachQuotientRing", quotient_ring);
    vm.primitive("attachFractionField", |table: Table, base: Ring, residues: Option<Ring>| {
        let monoid = Monoid::trivial().graded(base.engine.monoid().degree_rank(), Vec::new(), None)?;
        let fractions = Fractions::new(&base.engine, simplify_fraction)?;
        let field = Domain::Extension(Arc::new(residues.iter().fold(fractions, |all, at| all.localized(&at.engine))));
        Result::Ok(attach_field(&table, base, field, monoid))
    });
    vm.primitive("attachResidueField", |table: Table, base: Ring| {
        let field = residue_field(&base.engine)?;
        Result::Ok(attach_field(&table, base, field, Monoid::trivial()))
    });
    vm.primitive("engineRecast", |vm: &mut Vm, f: Value, ring: Value| {
        let (f, ring) = (Element::of(vm, &f)?, Ring::of(vm, &ring)?);
        Result::Ok(Arc::ptr_eq(&f.ring.engine, &ring.engine).then(|| ring.value(f.poly)))
    });
    vm.primitive("engineNonUnit", |ring: Ring| {
        let field = ring.domain().extension::<Residues>()?;
        Some(ring.value(ring.engine.constant(field.element(field.non_unit()?.clone()))))
    });
    vm.primitive("engineIsField", |vm: &mut Vm, ring: Value| Ring::of(vm, &ring).is_ok_and(|ring| ring.is_field()));
    vm.primitive("engineIsGraded", |ring: Ring| ring.engine.is_graded());
    vm.primitive("engineMonomial", |ring: Ring, exponents: Vec<i32>| {
        if exponents.len() > ring.engine.variables() {
            bail!("expected at most {} exponents", ring.engine.variables());
        }
        Ok(ring.value(ring.engine.term(Scalar::ONE, &exponents)?))
    });
    vm.primitive("engineVariables", |ring: Ring| {
        (0..ring.engine.variables()).map(|index| ring.reduced(ring.engine.variable(index))).collect::<Result>()
    });
}

fn monoid(vm: &mut Vm, order: Vec<(Symbol, Value)>, rank: usize, degrees: Value, heft: Value) -> Result {
    let mut blocks = Vec::new();
    for (kind, data) in order {
        blocks.push(match kind.name() {
            "GRevLex" if data.to::<Vec<i32>>()?.iter().all(|&weight| weight > 0) => Block::GRevLex(data.to()?),
            "GRevLex" => bail!("expected the weights of GRevLex to be positive"),
            "Weights" => Block::Weights(data.to()?),
            "Lex" => Block::Lex(data.to()?),
            "RevLex" => Block::RevLex(data.to()?),
            "GroupLex" => Block::GroupLex(data.to()?),
            "GroupRevLex" => Block::GroupRevLex(data.to()?),
            "Position" if data == vm.global("Up") => Block::Position(Position::Up),
            "Position" if data == vm.global("Down") => Block::Position(Position::Down),
            "MonomialSize" => continue,
            other => bail!("invalid ordering item {other}"),
        });
    }
    let heft: Option<Degree> = if heft.is_null() { None } else { Some(degree_of(&heft, rank)?) };
    // The order is kept as a square matrix.
    let variables: usize = blocks.iter().map(Block::variables).sum();
    m2k_runtime::check_room(variables.saturating_pow(2).saturating_mul(size_of::<i32>()))?;
    let monoid = Monoid::new(MonomialOrder(blocks)).graded(rank, degrees_of(&degrees, rank)?, heft)?;
    Ok(Value::object(&vm.classes.thing, EngineMonoid(monoid)))
}

/// The monoid, the skew variables and the Weyl variables are those of the whole tower.
fn polynomial_ring(
    vm: &mut Vm,
    table: Table,
    base: Value,
    monoid: Handle<EngineMonoid>,
    mut skew: Vec<usize>,
    weyl: (Vec<(usize, usize)>, Option<usize>),
) -> Result<Ring> {
    let (base, (pairs, homogenizer)) = (Ring::of(vm, &base)?, weyl);
    let special = skew.iter().copied().chain(pairs.iter().flat_map(|&(x, d)| [x, d])).chain(homogenizer);
    if special.into_iter().any(|variable| variable >= monoid.0.variables() || monoid.0.is_invertible(variable)) {
        bail!("expected skew and differential variables to be variables of the ring, without inverses");
    }
    skew.sort_unstable();
    skew.dedup();
    let commutation = match (skew.is_empty(), pairs.is_empty()) {
        (true, true) => Commutation::Commutative,
        (false, true) => Commutation::Skew(skew),
        (true, false) => Commutation::Weyl { pairs, homogenizer },
        (false, false) => bail!("rings with both skew commuting and differential variables are not implemented"),
    };
    let own = monoid.0.variables() - base.engine.variables();
    let engine =
        m2k_poly::Ring::new(base.domain().clone(), monoid.0.clone(), interrupt(vm)).with_commutation(commutation);
    let inherited = base
        .engine
        .relations()
        .iter()
        .map(|f| Ok(engine.rename(&base.engine, f, |v| Some(own + v))?.unwrap_or_default()));
    let relations = inherited.collect::<Result<_>>()?;
    Ok(Ring::attach(&table, engine.with_relations(relations), Kind::Polynomials(own), Some(base)))
}

/// `basis` is a Gröbner basis over the base ring, so with that ring's relations it is one over the ambient ring.
fn quotient_ring(table: Table, basis: Entries) -> Result<Ring> {
    let (base, ambient) = (&basis.ring.engine, basis.ring.engine.ambient());
    let added = basis.matrix.rows().concat();
    let mut relations = added.clone();
    for relation in base.relations() {
        let is_superseded = |g: &Poly| ambient.monoid().divides(g.monomial(0), relation.monomial(0));
        if !base.domain().is_field() || !added.iter().any(is_superseded) {
            relations.push(relation.clone());
        }
    }
    if base.domain().is_field() {
        relations = relations
            .iter()
            .map(|f| ambient.divide_by_constant(f, &f.coefficients()[0]))
            .collect::<m2k_arith::Result<_>>()?;
    }
    Ok(Ring::attach(&table, ambient.with_relations(relations), Kind::Quotient, Some(basis.ring.clone())))
}

pub fn attach_field(table: &Table, base: Ring, field: Domain, monoid: Monoid) -> Ring {
    Ring::attach(table, m2k_poly::Ring::new(field, monoid, base.engine.interrupt().clone()), Kind::Field, Some(base))
}

/// Tables of logarithms for a small finite field, and polynomial arithmetic otherwise.
fn residue_field(ring: &m2k_poly::Ring) -> Result<Domain> {
    if let (Domain::Prime(field), [minimal], 1) = (ring.domain(), ring.relations(), ring.variables())
        && let Some(degree @ 1..=20) = ring.degree_in(minimal, 0)
        && matches!(m2k_factor::factor(&ring.ambient(), minimal)?.factors[..], [(_, 1)])
    {
        let mut modulus = vec![0; degree as usize + 1];
        minimal.terms().for_each(|(c, m)| modulus[ring.monoid().exponent(m, 0) as usize] = c.residue());
        if let Ok(field) = GaloisField::new(*field, modulus) {
            return Ok(Domain::Galois(Arc::new(field)));
        }
    }
    Ok(Domain::Extension(Arc::new(Residues::new(ring)?)))
}

/// The syzygies of (denominator, -numerator) are the equal fractions; one with the least denominator is taken.
fn simplify_fraction(
    ring: &Arc<m2k_poly::Ring>,
    numerator: &Poly,
    denominator: &Poly,
) -> m2k_arith::Result<(Poly, Poly)> {
    let row = Matrix::row(ring.clone(), [denominator.clone(), ring.reduce(ring.neg(numerator))?]);
    let equal = m2k_groebner::syzygies(&row, None)?;
    let candidates = equal.columns().iter().map(|column| (column.get(0), column.get(1)));
    let usable = candidates.filter(|(above, below)| !above.is_zero() && !below.is_zero());
    let best = usable.min_by(|a, b| a.1.monomial(0).cmp(b.1.monomial(0)));
    Ok(best.unwrap_or_else(|| (numerator.clone(), denominator.clone())))
}
