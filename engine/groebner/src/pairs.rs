//! The work that a Gröbner basis computation has left, after Gebauer and Möller, "On an installation of
//! Buchberger's algorithm" (1988). It sees only lead terms, and serves both F4 and Buchberger's algorithm.

use crate::leads::{Leads, divides};
use crate::parallel;
use crate::problem::{Part, Problem};
use crate::progress::{self, Step};
use m2k_arith::Result;
use m2k_poly::Exponents;
use rug::Integer;
use smallvec::SmallVec;
use std::collections::BTreeMap;
use std::sync::Arc;

/// The tasks of so many elements are found side by side.
const PAIRED_AT_ONCE: usize = 1024;

#[derive(Clone, Copy, Debug)]
pub enum Task {
    /// The S-pair of two elements, the older first.
    Pair(u32, u32),
    /// Over ZZ, the combination of two elements whose lead coefficient is the gcd of theirs.
    Gcd(u32, u32),
    /// An element times a skew variable of its lead term.
    Skew(u32, u32),
    Generator(u32),
}

/// The order of work within a degree. It makes what is new in a later stage a minimal generator.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Stage {
    PairsOfSyzygies,
    Pairs,
    Generators,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Round {
    pub degree: i64,
    pub stage: Stage,
}

/// Where an element comes from.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Origin {
    /// A relation of the ring.
    Ring,
    /// Part of what is known to be a Gröbner basis.
    Given,
    Found(Stage),
}

/// How far to go, as far as that can be told from rounds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Horizon {
    pub degree: Option<i64>,
    pub generators_only: bool,
}

impl Horizon {
    pub fn includes(self, other: Self) -> bool {
        let covers_degree = self.degree.is_none_or(|last| other.degree.is_some_and(|wanted| wanted <= last));
        covers_degree && (other.generators_only || !self.generators_only)
    }
}

pub struct LeadTerm {
    pub component: usize,
    pub exponents: Exponents,
    /// Positive over ZZ, and absent over a field.
    pub coefficient: Option<Integer>,
}

struct Element {
    /// The sugar degree less the degree of the lead term.
    excess: i64,
    origin: Origin,
    /// The first later element whose lead term divides this one.
    successor: Option<u32>,
    coefficient: Option<Integer>,
}

impl Element {
    fn is_needed(&self) -> bool {
        self.successor.is_none()
    }
}

pub struct Pairs {
    problem: Arc<Problem>,
    /// Whether lead terms have one more exponent, that of a homogenizing variable.
    pub homogenized: bool,
    pub leads: Leads,
    elements: Vec<Element>,
    /// The elements from this one on have not had their tasks queued.
    paired: usize,
    queue: BTreeMap<Round, Vec<Task>>,
    /// The greatest degree of work that was ever queued, apart from pairs of syzygies.
    last_degree: i64,
}

/// The variables that occur in a monomial, ascending, with their exponents.
type Cofactor = SmallVec<(u32, i32), 6>;

/// A new pair, by what the newer lead term is multiplied with.
struct Candidate {
    partner: u32,
    degree: i64,
    cofactor: Cofactor,
    /// One bit for each variable of the cofactor, modulo 64.
    mask: u64,
    coefficient: Option<Integer>,
    is_trivial: bool,
}

impl Candidate {
    fn divides(&self, other: &Self) -> bool {
        let mut theirs = other.cofactor.iter();
        let mut is_covered = |&(variable, e): &(u32, i32)| theirs.find(|x| x.0 == variable).is_some_and(|x| x.1 >= e);
        self.mask & !other.mask == 0
            && self.cofactor.iter().all(&mut is_covered)
            && coefficient_divides(&self.coefficient, &other.coefficient)
    }
}

fn coefficient_divides(a: &Option<Integer>, b: &Option<Integer>) -> bool {
    a.as_ref().zip(b.as_ref()).is_none_or(|(a, b)| b.is_divisible(a))
}

impl Pairs {
    pub fn new(problem: Arc<Problem>, homogenized: bool) -> Self {
        let leads = Leads::new(problem.ring.variables() + usize::from(homogenized), problem.components());
        Self {
            problem,
            homogenized,
            leads,
            elements: Vec::new(),
            paired: 0,
            queue: BTreeMap::new(),
            last_degree: i64::MIN,
        }
    }

    pub fn queue_generators(&mut self) {
        let problem = self.problem.clone();
        for (index, generator) in problem.generators.iter().enumerate() {
            let stage = if index < problem.counted { Stage::Generators } else { Stage::Pairs };
            // One term tells the degree of a homogeneous element.
            let first = generator.terms().next().filter(|_| problem.homogeneous);
            let known = first.map(|term| problem.degree(term.row, &problem.ring.monoid().exponents(term.monomial)));
            if let Some(degree) = known.or_else(|| problem.sugar(generator)) {
                self.push(Round { degree, stage }, Task::Generator(index as u32));
            }
        }
    }

    fn push(&mut self, round: Round, task: Task) {
        if round.stage != Stage::PairsOfSyzygies {
            self.last_degree = self.last_degree.max(round.degree);
        }
        self.queue.entry(round).or_default().push(task);
    }

    /// The next round within the horizon. Its first task is known to be needed.
    pub fn next_round(&mut self, horizon: Horizon) -> Result<Option<Round>> {
        self.queue_new_tasks()?;
        if horizon.generators_only && !self.has_generators_left() {
            return Ok(None);
        }
        let limit = horizon.degree.unwrap_or(i64::MAX).min(self.last_degree);
        while let Some((&round, tasks)) = self.queue.first_key_value().filter(|(round, _)| round.degree <= limit) {
            self.problem.ring.interrupt().check()?;
            if tasks.last().is_some_and(|&task| !self.is_redundant(task)) {
                progress::note(Step::Pairs { degree: round.degree, left: self.queue.values().map(Vec::len).sum() });
                return Ok(Some(round));
            }
            self.finish_tasks(round, 1);
        }
        Ok(None)
    }

    pub fn is_complete(&self) -> bool {
        self.paired == self.elements.len() && self.queue.keys().all(|round| round.stage == Stage::PairsOfSyzygies)
    }

    pub fn has_generators_left(&self) -> bool {
        self.queue.keys().any(|round| round.stage == Stage::Generators)
    }

    /// The tasks of a round, the first one last.
    pub fn tasks(&self, round: Round) -> &[Task] {
        self.queue.get(&round).map_or(&[], Vec::as_slice)
    }

    pub fn reorder(&mut self, round: Round, tasks: Vec<Task>) {
        self.queue.insert(round, tasks);
    }

    /// Removes the first tasks of a round.
    pub fn finish_tasks(&mut self, round: Round, count: usize) {
        match self.queue.get_mut(&round) {
            Some(tasks) if tasks.len() > count => tasks.truncate(tasks.len() - count),
            _ => drop(self.queue.remove(&round)),
        }
    }

    pub fn lcm(&self, a: u32, b: u32) -> Exponents {
        let mut lcm = Exponents::from(self.leads.exponents(a));
        lcm.iter_mut().zip(self.leads.exponents(b)).for_each(|(a, b)| *a = (*a).max(*b));
        lcm
    }

    pub fn times_variable(&self, element: u32, variable: u32) -> Exponents {
        let mut exponents = Exponents::from(self.leads.exponents(element));
        exponents[variable as usize] += 1;
        exponents
    }

    /// Whether elements that came after the task make it unnecessary. Asking when its turn comes is the same
    /// as asking for every task whenever an element arrives, and far cheaper.
    pub fn is_redundant(&self, task: Task) -> bool {
        let coefficient = |element: u32| &self.elements[element as usize].coefficient;
        let combine = |a, b, operation: fn(Integer, &Integer) -> Integer| {
            coefficient(a).clone().zip(coefficient(b).as_ref()).map(|(a, b)| operation(a, b))
        };
        match task {
            Task::Pair(a, b) => {
                let (lcm, multiple) = (self.lcm(a, b), combine(a, b, Integer::lcm));
                let is_proper = |old: u32, new: u32| {
                    let exponents = self.leads.exponents(old).iter().zip(self.leads.exponents(new));
                    exponents.zip(&lcm).any(|((a, b), c)| a.max(b) < c) || combine(old, new, Integer::lcm) != multiple
                };
                let mut later = self.leads.divisors(self.leads.component(a), &lcm, b + 1);
                later.any(|c| coefficient_divides(coefficient(c), &multiple) && is_proper(a, c) && is_proper(b, c))
            }
            Task::Gcd(a, b) => {
                let (lcm, gcd) = (self.lcm(a, b), combine(a, b, Integer::gcd));
                self.reducers(self.leads.component(a), &lcm).any(|c| coefficient_divides(coefficient(c), &gcd))
            }
            Task::Skew(..) | Task::Generator(_) => false,
        }
    }

    /// The needed elements whose lead monomial divides a monomial, oldest first.
    #[inline]
    pub fn reducers(&self, component: usize, exponents: &[i32]) -> impl Iterator<Item = u32> {
        self.leads.divisors(component, exponents, 0).filter(|&element| self.elements[element as usize].is_needed())
    }

    /// Whether an element can be replaced by one with the same lead term without harm to the minimal generators.
    pub fn may_change(&self, element: u32) -> bool {
        self.elements[element as usize].origin == Origin::Found(Stage::Pairs)
    }

    pub fn excess(&self, element: u32) -> i64 {
        self.elements[element as usize].excess
    }

    /// Adds an element, whose pairs are made before the next round. Without a `sugar` degree, that of the lead term
    /// counts.
    pub fn insert(&mut self, lead: LeadTerm, sugar: Option<i64>, origin: Origin) {
        let (new, degree) = (self.elements.len(), self.problem.degree(lead.component, &lead.exponents));
        let excess = sugar.map_or(0, |sugar| (sugar - degree).max(0));
        if self.has_tasks(lead.component, origin) {
            for multiple in self.leads.multiples(lead.component, &lead.exponents) {
                let element = &mut self.elements[multiple as usize];
                if coefficient_divides(&lead.coefficient, &element.coefficient) {
                    element.successor.get_or_insert(new as u32);
                }
            }
        } else if self.paired == new {
            self.paired += 1;
        }
        self.leads.push(lead.component, &lead.exponents);
        self.elements.push(Element { excess, origin, successor: None, coefficient: lead.coefficient });
    }

    fn has_tasks(&self, component: usize, origin: Origin) -> bool {
        matches!(origin, Origin::Found(_)) && !(self.problem.is_tracking(component) && self.problem.is_local())
    }

    /// Makes the pairs of the elements that were added since the last time.
    pub fn queue_new_tasks(&mut self) -> Result<()> {
        while self.paired < self.elements.len() {
            let batch: Vec<u32> = (self.paired as u32..self.elements.len() as u32).take(PAIRED_AT_ONCE).collect();
            let rivals = self.leads.members(self.leads.component(batch[0])).len();
            let is_parallel = parallel::threads_for((batch.len() - 1) * (4000 + 20 * rivals)) > 1;
            let find = |new| self.problem.ring.interrupt().check().map(|()| self.new_tasks(new));
            for tasks in parallel::map(is_parallel, batch, find)? {
                tasks.into_iter().for_each(|(round, task)| self.push(round, task));
                self.paired += 1;
            }
        }
        Ok(())
    }

    /// The tasks of an element with those before it.
    fn new_tasks(&self, new: u32) -> Vec<(Round, Task)> {
        let (component, exponents) = (self.leads.component(new), self.leads.exponents(new));
        let lead = &self.elements[new as usize];
        if !self.has_tasks(component, lead.origin) {
            return Vec::new();
        }
        let was_needed = |old: u32| old < new && self.elements[old as usize].successor.is_none_or(|next| next >= new);
        let partners = match lead.coefficient {
            None => self.leads.partners(component, exponents, was_needed),
            Some(_) => self.leads.members(component).iter().copied().filter(|&old| was_needed(old)).collect(),
        };
        let mut candidates: Vec<Candidate> = partners.into_iter().map(|old| self.candidate(new, old)).collect();
        let mut tasks = Vec::new();
        for &Candidate { partner, degree, .. } in &candidates {
            let old = &self.elements[partner as usize].coefficient;
            if !coefficient_divides(old, &lead.coefficient) && !coefficient_divides(&lead.coefficient, old) {
                tasks.push((degree, Some(partner), Task::Gcd(partner, new)));
            }
        }
        candidates.sort_by(|a, b| {
            let key = |pair: &Candidate| (!pair.is_trivial, self.excess(pair.partner));
            (a.degree, &a.coefficient, key(a)).cmp(&(b.degree, &b.coefficient, key(b)))
        });
        let mut minimal: Vec<&Candidate> = Vec::new();
        for candidate in &candidates {
            if !minimal.iter().any(|smaller| smaller.divides(candidate)) {
                minimal.push(candidate);
            }
        }
        let pairs = minimal.into_iter().filter(|pair| !pair.is_trivial);
        tasks.extend(pairs.map(|pair| (pair.degree, Some(pair.partner), Task::Pair(pair.partner, new))));
        let skew = self.problem.ring.skew_variables().iter().filter(|&&variable| exponents[variable] > 0);
        tasks.extend(skew.map(|&variable| (self.problem.weights[variable], None, Task::Skew(new, variable as u32))));
        let stage = if self.problem.is_tracking(component) { Stage::PairsOfSyzygies } else { Stage::Pairs };
        let degree = self.problem.degree(component, exponents);
        let schedule = |(extra, partner, task): (i64, Option<u32>, Task)| {
            let excess = partner.map_or(lead.excess, |partner| lead.excess.max(self.excess(partner)));
            (Round { degree: degree + extra + excess, stage }, task)
        };
        tasks.into_iter().map(schedule).collect()
    }

    fn candidate(&self, new: u32, partner: u32) -> Candidate {
        let (problem, lead, old) = (&self.problem, &self.elements[new as usize], &self.elements[partner as usize]);
        let exponents = self.leads.exponents(partner);
        let mut cofactor = Cofactor::new();
        let blocks = exponents.chunks(16).zip(self.leads.exponents(new).chunks(16)).zip((0..).step_by(16));
        for ((theirs, ours), first) in blocks.filter(|((theirs, ours), _)| !divides(theirs, ours)) {
            let differences = theirs.iter().zip(ours).map(|(a, b)| a - b);
            (first..).zip(differences).filter(|factor| factor.1 > 0).for_each(|factor| cofactor.push(factor));
        }
        let weight = |variable: u32| problem.weights.get(variable as usize).copied().unwrap_or(1);
        let degree = cofactor.iter().map(|&(variable, e)| weight(variable) * i64::from(e)).sum();
        let mask = cofactor.iter().fold(0, |mask, (variable, _)| mask | 1 << (variable % 64));
        let coefficients = old.coefficient.as_ref().zip(lead.coefficient.as_ref());
        let coefficient = coefficients.map(|(old, new)| Integer::from(old.lcm_ref(new)) / new);
        // Buchberger's product criterion needs a factor that is a scalar.
        let is_scalar = old.origin == Origin::Ring || (problem.target.rank() == 1 && !problem.keeps_syzygies);
        let affine = exponents[..problem.ring.variables()].iter().zip(self.leads.exponents(new));
        let is_coprime =
            affine.fold(true, |all, (&a, &b)| all & ((a == 0) | (b == 0))) && coefficient == old.coefficient;
        let is_trivial = is_coprime && is_scalar && problem.ring.is_commutative() && !problem.is_local();
        Candidate { partner, degree, cofactor, mask, coefficient, is_trivial }
    }

    /// Whether another lead term divides this one once the homogenizing variable is gone.
    fn is_superseded(&self, element: u32) -> bool {
        let mut exponents = Exponents::from(self.leads.exponents(element));
        let Some(last) = exponents.last_mut().filter(|_| self.homogenized) else { return false };
        *last = i32::MAX;
        self.leads.divisors(self.leads.component(element), &exponents, 0).any(|other| {
            let rival = &self.elements[other as usize];
            other != element && (rival.is_needed() || rival.origin == Origin::Ring)
        })
    }

    /// The elements that make up a part of the result, oldest first.
    pub fn select(&self, part: Part) -> Vec<u32> {
        if part == Part::Subring {
            let first_weight = self.problem.ring.monoid().forms().first().map_or(&[][..], Vec::as_slice);
            let is_inside =
                |&index: &u32| self.leads.exponents(index).iter().zip(first_weight).all(|(&e, &w)| e == 0 || w == 0);
            return self.select(Part::Basis).into_iter().filter(is_inside).collect();
        }
        // Over ZZ alone, a basis is the smallest set of generators.
        let is_lattice = self.problem.ring.variables() == 0;
        let belongs = |&index: &u32| {
            let element = &self.elements[index as usize];
            let is_syzygy = self.problem.is_tracking(self.leads.component(index));
            let first_stage = if is_syzygy { Stage::Pairs } else { Stage::Generators };
            let is_chosen = match element.origin {
                Origin::Ring => false,
                Origin::Given => true,
                Origin::Found(_) if part == Part::Basis => element.is_needed() && !self.is_superseded(index),
                Origin::Found(_) if is_lattice && self.problem.counted == self.problem.generators.len() => {
                    element.is_needed()
                }
                Origin::Found(stage) => stage >= first_stage,
            };
            is_chosen && is_syzygy == (part == Part::Syzygies)
        };
        (0..self.elements.len() as u32).filter(belongs).collect()
    }
}
