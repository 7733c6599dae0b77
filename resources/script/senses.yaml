# The example's words, written for crowdgold. A use has its target in brackets, and then how well
# each sense fits it, from 0 to 9. The simulated crowd takes that for the truth.
bank.n:
  check: [a business that keeps and lends money, a small yellow songbird, to fry lightly in butter, the hottest part of the day]
  senses:
    firm: a business that keeps and lends money
    building: the premises where such a business serves customers
    slope: the land along the side of a river or lake
    store: a supply of something kept for later use
  uses:
    - "The [bank] turned down their loan without giving a reason. 9200"
    - "We ate our sandwiches on the [bank] and watched the barges pass. 0090"
    - "Turn left at the [bank] and the bakery is the second door. 4900"
    - "The hospital's blood [bank] was running low after the holiday. 2309"
    - "She has worked at the same [bank] since she left school. 8600"
    - "After a week of rain the stream burst its [banks]. 0090"
    - "Volunteers sorted tins for the food [bank] until midnight. 2408"
    - "I have to get to the [bank] before it shuts. 6800"
run.v:
  check: [to move quickly on foot, a kind of soft cheese, the lid of a jar, having a bitter smell]
  senses:
    race: to move quickly on foot
    flee: to leave in order to escape
    manage: to be in charge of an organisation or event
    operate: of a machine or program, to be working
    flow: of a liquid, to move in a stream
    extend: to stretch in a certain direction
    stand: to be a candidate in an election
  uses:
    - "She [runs] five miles before breakfast. 9000000"
    - "When the alarm went off, the thieves dropped everything and [ran]. 7900000"
    - "Two sisters have [run] the ferry company for thirty years. 0093000"
    - "Leave the engine [running] while I scrape the windscreen. 0019000"
    - "The river [runs] along the foot of the orchard. 0000770"
    - "A crack [ran] from the ceiling to the floor. 0000190"
    - "He [ran] for mayor twice and lost both times. 1010009"
    - "The night buses [run] every half hour. 1016120"
bright.a:
  check: [giving out a lot of light, a tool for digging holes, to fold in half, made from goat's milk]
  senses:
    shining: giving out or filled with a lot of light
    vivid: strong and clear in colour
    clever: quick to learn and understand
    cheerful: lively and happy
    promising: likely to turn out well
  uses:
    - "The moon was [bright] enough to read by. 91000"
    - "She painted the door a [bright] green. 29010"
    - "He was a [bright] child who was easily bored. 00911"
    - "The orchestra's future looks [bright] again. 00029"
    - "They greeted us with [bright] smiles. 21090"
    - "It was a [bright], cold morning in March. 82031"
    - "Whose [bright] idea was it to leave the map at home? 00702"
    - "The nursery was [bright] with flags and balloons. 47050"
paper.n:
  check: [thin sheets used for writing or wrapping, to swim under water, a breed of mountain sheep, sleepy after a meal]
  senses:
    material: thin sheets used for writing, printing or wrapping
    newspaper: a printed publication with the news
    publisher: the business that brings out such a publication
    article: a piece of scholarly writing
    exam: a set of written examination questions
  uses:
    - "The printer is out of [paper] again. 90000"
    - "He folded the [paper] and left the crossword unfinished. 49000"
    - "The [paper] dismissed its editor on Friday. 04900"
    - "Her first [paper] on vowel harmony is still cited. 00090"
    - "Candidates may not turn over the [paper] until told to. 40019"
    - "It was all over the [papers] the next morning. 09400"
    - "The fish came wrapped in brown [paper]. 90000"
    - "I have forty [papers] to mark by Monday. 20046"
