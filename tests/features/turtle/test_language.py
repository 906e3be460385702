"""The Logo language: what each program prints, what is remembered, and what is refused."""

from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from moollm_nb import CommandError
from moollm_nb.commands.scripts import commands_in
from moollm_nb.features.turtle.logo import compiler, primitives, reading
from moollm_nb.features.turtle.logo.graphics import Turtle
from moollm_nb.features.turtle.logo.machine import Machine
from moollm_nb.player import session_of
from tests.worlds import do, refused


def output_of(program, steps=None):
    machine = Machine(Turtle((0.0, 0.0), 0.0, True, "red", 2.0))
    machine.steps_left = steps or machine.steps_left
    tokens, procedures = reading.read(program)
    compiler.run(tokens, {each.name: each for each in procedures}, machine)
    return "/".join(machine.output.splitlines())


PROGRAMS = {
    # Reading
    'print [hello   world] show [a [b c] 2+3] show "Hi': "hello world/[a [b c] 2+3]/Hi",
    "print [go to the end]": "go to the end",
    'MAKE "Side 4 PRINT :sIDE-1 print :side - 1 (print :side -1)': "3/3/4 -1",
    'setxy 7 3 print xcor-ycor make "x 9 print 2*:x-xcor': "4/11",
    'make "start-heading 5 to big-one op 1 end print :start-heading + big-one': "6",
    'print "3 + 4 print "3+4 print 3*-2 print - 2 + 5 print 8 - 2 - 1': "7/3+4/-6/3/5",
    "print 1 + 2 * 3 = 7 print (1 + 2) * 3 print 12 / 2 / 3": "true/9/2",
    "print sum 1 ~\n 2 ; three\nprint 4 ; four ~\n + 1": "3/5",
    r'print "|a b;c| print "a\ b print count [|x y| z]': "a b;c/a b/2",
    "print \u201chi print 5 \u2013 2": "hi/3",
    '(print 1 "a [b]) (print) (type "a "b) type "c print "d': "1 a b//abcd",
    "show (list 1) show (se) print (sum 1 2 3) + 1 print (xcor + 1)": "[1]/[]/7/1",
    "to f # goes to the end\nprint 1 # [one\nend f": "1",
    "to #up :n op :n + 1 end to &go print #up 1 end &go": "2",
    'print word "" "a print count ""': '"a/0',
    # Sums
    "print (quotient 4)": "0.25",
    "print power 2 10 print int -2.7 print modulo -7 2 print quotient 7 2": "1024/-2/1/3.5",
    "print arctan 1 print (arctan -1 0) print ln exp 2 print log10 1000": "45/180/2/3",
    "print difference 5 2 print (product 2 3 4) print minus 3 + 4": "3/24/-7",
    "show iseq 3 1 show rseq 0 1 3 print form 3.14159 6 2": "[3 2 1]/[0 0.5 1]/  3.14",
    "print bitand 6 3 print ashift 1 4 print (random 5 5) print lessp 1 2": "2/16/5/true",
    'print (and "true "TRUE 1 = 2) print or [1 = 1] [1 / 0]': "false/true",
    'print and 3 "x print or 0 "False': "true/false",
    # Words, lists and arrays
    'print first "abc print bf 123 print last [a b] show bl [a b]': "a/23/b/[a]",
    'print item 2 [a b] print count "four print (word "a 1 "b)': "b/4/a1b",
    "show fput 1 [2] show lput [1] [2] show se [a] [b [c]]": "[1 2]/[2 [1]]/[a b [c]]",
    'print emptyp [] print empty? "a print emptyp bf "a print pick [x]': "true/false/true/x",
    'print memberp "B [a b] show member 2 [1 2 3] print reverse "abc': "true/[2 3]/cba",
    'show remove "a [a b a] show remdup [a b a] print uppercase "a': "[b]/[b a]/A",
    'pr [1 [A]] = [1.0 [a]] pr "2 = 2 pr [] = " pr numberp "1e3': "true/true/false/true",
    'print ascii "a print char 66 print beforep "a "B show firsts [[a b] cd]': "97/B/true/[a c]",
    'make "s [] push "s 1 queue "s 2 print pop "s show :s': "1/[2]",
    'make "a (array 2 0) make "b :a setitem 0 :b "x show :a print item 2 {p q}': "{x []}/q",
    'make "m mdarray [2 2] mdsetitem [2 1] :m 7 pr mditem [2 1] :m show :m': "7/{{[] []} {7 []}}",
    'pprop "cat "legs 4 print gprop "Cat "legs show plist "cat show gprop "a "b': "4/[legs 4]/[]",
    "(print gensym gensym) show names": "G1 G2/[[] []]",
    # Control
    "for [i 2 5 1.5] [print :i] for [i 2 1] [type :i] for [i 1 0 1] [type 0]": "2/3.5/5/21",
    'make "n 3 make "i "kept for [i :n-1 [:n * 1]] [print :i] print :i': "2/3/kept",
    'make "n 0 while [:n < 2] [make "n :n + 1] until :n = 5 [make "n :n + 1] print :n': "5",
    "do.while [print 1] [1 = 2] do.until [print 2] [1 = 1]": "1/2",
    "to f forever [if repcount > 2 [stop] print #] end f print 9": "1/2/9",
    'run [print 1] run se "print 2 print run [1 + 2] make "b [type "x] repeat 2 :b': "1/2/3/xx",
    'print ifelse 1 < 2 ["yes] ["no] (if 1 = 2 [print 1] [print 2])': "yes/2",
    "to f test 1 = 2 end test 1 = 1 f iftrue [print 1] iffalse [print 2]": "1",
    'print case "e [[[a e] "vowel] [else "other]] cond [[[1 = 2] pr 1] [else pr 2]]': "vowel/2",
    'print catch "x [(throw "x 5) print 1] catch "error [print first []] pr count error': "5/4",
    'print 1 throw "toplevel print 2': "1",
    "if 1 = 2 [not.yet.written] print 1": "1",
    # Templates
    "foreach [a b] [(print # ? ?rest)] (foreach [1 2] [3 4] [print ?1 * ?2])": "1 a b/2 b /3/8",
    'show map [? * ?] [1 2] print map "uppercase "ab show (map "sum [1] [2])': "[1 4]/AB/[3]",
    "show filter [? > 1] [1 2 3] print find [? > 1] [1 2 3]": "[2 3]/2",
    'print reduce [?1 - ?2] [9 4 1] print reduce "word [a b]': "6/ab",
    'print apply "sum [1 2 3] print (invoke [[x y] :x - :y] 5 2)': "6/3",
    "show map.se [list ? ?] [a b] print cascade 4 [? * #] 1": "[a a b b]/24",
    "to f foreach [1 2 3] [if ? = 2 [op ?]] end print f": "2",
    'show (crossmap "word [a b] [1 2])': "[a1 a2 b1 b2]",
    # Procedures and variables
    'to g make "x 2 end to f local "x g print :x end make "x 1 f print thing "x': "2/1",
    'to f localmake "y 1 end f print namep "y': "false",
    "to f :a [:b :a + 1] [:c] (show :a :b :c) end f 1 (f 1 5 6 7)": "1 2 []/1 5 [6 7]",
    "to double n\nop 2 * :n\nend\nprint double 4": "8",
    "to circle :r print :r end to abs :n op 0 end circle abs 5": "0",
    "to f print 1 end f to f print 2 end f": "1/2",
    'to b :x fd :x end to a end pots po "b': "to a/to b :x/to b :x fd :x end",
    "to b end to a end erase [a] show procedures": "[b]",
    'make "w "|a b| make "l [1 [2]] pons': r'make "l [1 [2]]/make "w "a\ b',
    'make "w 1 make "l 2 ern "w show names': "[[] [l]]",
}


@pytest.mark.parametrize("program", PROGRAMS)
def test_a_program_prints_what_logo_would(program):
    assert output_of(program) == PROGRAMS[program]


MISTAKES = {
    "fd 10 forwrd 5": "I don't know how to forwrd. Did you mean forward? In the line: fd 10 forwrd",
    "to f\nfd 1\nrepeat 2 [\nrt 9 jump\n]\nend\nf": "to jump. In line 4 of f: rt 9 jump",
    "to f :size fd size end f 1": "I don't know how to size. Did you mean :size?",
    "to f\nfd :side\nend f": ":side has no value. In line 2 of f: fd :side",
    "repeat 2 [fd 10 90]": "You don't say what to do with 90.",
    "to f end print f": "f did not output to PRINT",
    "fd rt 90": 'FD needs an input, and "rt" is not one',
    "fd [1]": "FD needs a number, and got [1]",
    "print item 3 [a b]": "from 1 to 2, and got 3",
    "if {1} [fd 1]": "IF needs true or false",
    "print (sqrt 1 2)": "too many inputs",
    "print (sqrt)": "too few inputs",
    'throw "away': "no CATCH for away",
    "print readword": "cannot wait for the keyboard",
    'erase "fd': "cannot be erased",
    # Limits
    "forever []": "1,000,000 steps",
    'catch "error [while ["true] []]': "1,000,000 steps",
    'make "w "a forever [make "w word :w :w]': "at most 100,000 long",
    'make "l [a] forever [make "l se :l :l]': "at most 100,000 long",
    'make "l [a] repeat 40 [make "l list :l :l] print :l': "at most 100,000 long",
    'make "l [a] repeat 40 [make "l list :l :l] print :l = :l': "1,000,000 steps",
    'make "l iseq 1 99999 forever [ignore bf :l]': "1,000,000 steps",
    "ignore mdarray [9999 9999]": "1,000,000 steps",
    "ignore iseq 1 1e12": "at most 100,000 long",
    'make "a {1} setitem 1 :a :a show :a': "at most 50 deep",
    'make "r [(invoke :r 1 2 3 4)] run :r': "1,000 calls deep",
}


@pytest.mark.parametrize("program", MISTAKES)
def test_a_mistake_is_named(program):
    with pytest.raises(CommandError) as refusal:
        output_of(program)
    assert MISTAKES[program] in str(refusal.value)


def test_printing_is_cut_short():
    printed = output_of('repeat 99999 [type "abc]')
    assert len(printed) < 100_100
    assert printed.endswith("(Only the first 100,000 characters are shown.)")


WORDS = '0 2 -1 0.5 1e308 " "a "true "sum "if :v'
LISTS = "[], [a], [1 2], [[1] [2]], [?], [[x] :x], [i 1 2], {1}, [[]]"


@settings(max_examples=30)
@given(st.lists(st.sampled_from([*WORDS.split(), *LISTS.split(", ")]), max_size=3))
def test_any_word_with_any_inputs_raises_only_our_own_errors(inputs):
    for word in primitives.AS_INSTRUCTION:
        with suppress(CommandError):
            before = "" if word in primitives.COMMANDS else "show"
            assert len(output_of(f"{before} ({word} {' '.join(inputs)})", steps=200)) < 100_100


@pytest.fixture
def me(house_with):
    ticket = "object: {name: Ticket, advertisements: {SHOW: {response: It is valid.}}}"
    player = house_with({"hall/turtle.yml": "turtle: {}", "hall/ticket.yml": ticket})
    player.do("ride turtle")
    return player


def printed(me, line):
    return me.do(line).text.partition("The turtle")[0].strip()


def paste(me, text):
    """Run lines as `%%room` does, and return what they printed."""
    commands = commands_in(text.split("\n"), session_of(me))
    return [said for _, command in commands if (said := printed(me, command))]


def test_variables_last_and_follow_undo_and_forks(me):
    me.do('make "n 1 / 3 make "l [a [2 |b c|]] make "a {x}@0 pprop "p "k 1 = 1')
    fork = me.fork()
    fork.do('make "n 7')
    me.do('make "n 5')
    me.do("undo")
    assert printed(me, '(show :n * 3 = 1 count last :l item 0 :a gprop "p "k)') == "true 2 x true"
    assert printed(fork, "show :n") == "7"
    assert "no value" in refused(me, 'make "new 1 fd :missing')
    assert printed(me, 'show namep "new') == "false"
    assert "100,000 characters between lines" in refused(me, 'make "x iseq 1 12000 make "y :x')


def test_procedures_are_listed_shown_and_erased(me):
    paste(me, 'to a :x\n  fd :x ; on\nend\nto b\nend\nto c\nend\nmake "v 1')
    assert paste(me, 'pots\npo "a') == ["to a :x\nto b\nto c", "to a :x\n  fd :x ; on\nend"]
    assert paste(me, "erase b\nshow procedures") == ["[a c]"]
    assert paste(me, "erall\nshow contents") == ["[[] [] []]"]
    assert "I don't know how to a." in refused(me, "a 1")
    me.do("undo")
    assert printed(me, "show contents") == "[[a c] [v] []]"


def test_rerandom_gives_the_same_numbers_on_later_lines(me):
    first, second, *again = paste(me, "rerandom\npr random 9999\npr random 9999\n" * 2)
    assert first != second
    assert again == [first, second]


HANDOUT = """
; Lesson 3. Flags, and then a count
TO FLAG :SIZE   ; the pole first
  FD :SIZE
  REPEAT 3 [RT 120 FD :SIZE/2]
END
TO EACH :THINGS
  FOREACH :THINGS [PRINT ?]
END
CS HT
FLAG 40
WAIT 10 SETPC RED
MAKE "TOTAL 0
FOR [I 1 3] [   ; three times
  MAKE "TOTAL :TOTAL+:I
]
RUN [SHOW :TOTAL]
EACH [one
      two]
SHOW SENTENCE [Salt and pepper. Then go north, with it] ~
     "all
(PRINT "Done
       "now)
"""
SAID = ["6", "one\ntwo", "[Salt and pepper. Then go north, with it all]", "Done now"]


def test_a_handout_runs_as_it_is_and_replays(me):
    assert paste(me, HANDOUT) == SAID
    me.do('fd 5 ; a comment\nmake "total :total + 1')
    cell, place = me.do("transcript").value, me.do("fd 0").value
    me.do("restore start")
    paste(me, cell.partition("\n")[2])
    assert (me.do("fd 0").value, printed(me, "show :total")) == (place, "7")


def test_a_line_that_was_a_command_still_is_one(me):
    assert "It is valid." in me.do("show ticket").text
    assert "It is valid." in me.do("show it. look").text
    assert "turtle is at" not in me.do("wait").text
    paste(me, "to flag :size fd :size end\nto tick fd 1 end")
    assert "Flags: raised" in me.do("flag raised").text
    assert "turtle is at" not in me.do("tick 1").text
    me.do("run north")
    assert me.here.path == "study"
    assert "Did you mean look?" in refused(me, "lok")
    assert "I don't know how to sqaure. " in refused(me, "sqaure 50")
    do(me, "dismount")
    assert "There is no command" in refused(me, "for [i 1 2] [fd 1]")
    assert len(list(commands_in(["dial [555", "look"], session_of(me)))) == 2


def test_an_old_turtle_keeps_words_that_are_now_logos_own(house_with):
    old = """
        turtle:
          rider: ann
          procedures:
            count: to count :n print :n end
            broken: to broken repeat 4 [fd 1 end
    """
    me = house_with({"hall/turtle.yml": old})
    assert printed(me, "count 3") == "3"
    assert "] is missing" in refused(me, "broken")
