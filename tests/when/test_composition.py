"""A time and a message read together as each does alone, wherever they stand in the sentence."""

import random

import pytest

from app.when.read import read

TIMES = (
    "at 5pm|at quarter to six|in 2 hours|in 5 business days|tomorrow at 9am|this afternoon at 2|next Tuesday at 2pm"
    "|on June 5|on 11/3|on the 20th at 3pm|on Christmas Eve|two days before Christmas|a week from Friday|by Friday"
    "|every day at 8am|every day except Sunday|every other Tuesday|every Friday in November|yearly on June 5"
    "|monthly on the 1st|on the last working day of each month|every 2 hours from 9 to 5|at 9am Pacific"
)
CHORES = (
    "take a break|email May about the March figures|buy 2 dozen eggs|pay Jo $45.50|get a second opinion|ring Dad"
    "|order the Sunday roast|go for my morning run|write the weekly report|thank every volunteer|set the table"
    "|book a table for 4|buy Christmas cards|email Friday's notes|finish part 2|sit in the sun|buy 12 stamps"
)
THINGS = (
    "anniversary|second opinion|dentist|Mum's birthday|first aid course|2 pills|$20 for Tom|flight BA 249|one to one"
    "|Christmas shopping|2nd dose|10 year reunion|last orders|Q3 review|lunch with May"
)
AROUND_A_CHORE = (
    "remind me {time} to {message}|remind me to {message} {time}|{time}, {message}|{message} {time}"
    "|{time} tell me to {message}|can u ping me {time} so I can {message}|set a reminder {time} to {message}"
    "|I need to {message} {time}|I have to {message}, remind me {time}|{time}: {message}"
)
AROUND_A_THING = (
    "remind me {time} about {message}|remind me about {message} {time}|{time} {message}|{message}, {time}"
    "|{time}, {message}|reminder: {message} {time}|add {message} {time} to my calendar"
)


@pytest.mark.parametrize(
    ("frames", "messages"), [(AROUND_A_CHORE, CHORES), (AROUND_A_THING, THINGS)], ids=["chores", "things"]
)
def test_a_message_does_not_change_its_time(frames, messages, wednesday):
    alone = {time: read(f"remind me {time}", wednesday).next for time in TIMES.split("|")}
    choose = random.Random(1).choice
    misread = {}
    for _ in range(400):
        time, message = choose(list(alone)), choose(messages.split("|"))
        text = choose(frames.split("|")).format(time=time, message=message)
        reading = read(text, wednesday, {"yearly": "one time only"})
        if (reading.next, reading.description) != (alone[time], message):
            misread[text] = (reading.summary, reading.description)

    assert all(alone.values())
    assert misread == {}


@pytest.mark.parametrize(
    ("text", "description", "summary"),
    [
        ("yearly on June 5 anniversary", "anniversary", "every year on 5 June at 09:00"),
        ("remind me yearly about the June 5 anniversary", "the anniversary", "every year on 5 June at 09:00"),
        ("plan our 5th anniversary tomorrow", "plan our 5th anniversary", "tomorrow at 09:00"),
        ("ping me half an hour before my 4pm so I can print the slides", "print the slides", "today at 15:30"),
        ("sat gym 10am", "gym", "Saturday 7 March at 10:00"),
        ("weekday standup 9:30", "standup", "every weekday at 09:30"),
        ("Sunday roast on Monday evening", "Sunday roast", "Monday 9 March at 18:00"),
        ("Sunday roast at 2pm", "roast", "Sunday 8 March at 14:00"),
        ("weekly report in 45 mins", "weekly report", "today at 11:00"),
        ("daily standup this Saturday", "daily standup", "Saturday 7 March at 09:00"),
        ("by 5pm Christmas shopping", "Christmas shopping", "today at 17:00"),
        ("fortnightly review on Mondays", "review", "every other Monday at 09:00"),
        ("Friday, night shift", "night shift", "Friday 6 March at 20:00"),
        ("today at 4 night shift", "night shift", "today at 16:00"),
        ("Christmas dinner at 5pm", "dinner", "Friday 25 December at 17:00"),
        ("Good Friday service at 10am", "service", "Friday 3 April at 10:00"),
        ("remind me to attend the Friday meeting at 3pm", "attend the meeting", "Friday 6 March at 15:00"),
        ("walk the dog for 20 minutes every day", "walk the dog for 20 minutes", "every day at 09:00"),
        ("alarm tonight at 8 for 3 month checkup", "3 month checkup", "today at 20:00"),
        ("at 7:30pm, 4 tickets", "4 tickets", "today at 19:30"),
        ("check in tomorrow", "check in", "tomorrow at 09:00"),
        ("taxes by Friday, remind me at 6pm the day before", "taxes by Friday", "tomorrow at 18:00"),
    ],
)
def test_a_time_word_goes_where_it_belongs(text, description, summary, wednesday):
    reading = read(text, wednesday)
    assert (reading.description, reading.summary) == (description, summary)
