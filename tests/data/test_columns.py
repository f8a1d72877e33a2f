import pytest


def column(*cells):
    return "x\ty\n" + "".join(f"{cell}\t{row * row}\n" for row, cell in enumerate(cells))


def test_text_becomes_codes_into_sorted_levels(read):
    dataset = read(column("tue", "mon", "None", "tue"))
    assert dataset.levels == {0: ("None", "mon", "tue")}
    assert dataset.inputs[:, 0].tolist() == [2, 1, 0, 2]


def test_invisible_differences_make_no_new_level(read):
    cells = ["Café d'or", "Cafe\u0301 d'or", " Café\u00a0d’or ", "Ｃafé  d'or"]
    assert read(column(*cells)).levels == {0: ("Café d'or",)}


@pytest.mark.parametrize("other", ["MON", "mon."])
def test_levels_that_look_alike_stay_apart_with_a_warning(read, other):
    dataset = read(column("mon", "mon", other, "tue", "tue"))
    assert len(dataset.levels[0]) == 3
    assert "look alike" in dataset.warnings[0]


def test_na_is_a_level_only_in_a_column_named_as_text(read):
    text = column("EU", "NA", "EU", "?")
    assert read(text).levels == {0: ("", "EU")}
    assert read(text, text=["x"]).levels == {0: ("", "EU", "NA")}


def test_numbers_with_a_word_are_categories_only_when_asked(read, refusal):
    text = column(2, 4, "5more", 2)
    assert "`text: [x]` (--read text=x)" in refusal(text)
    assert read(text, text="x").levels == {0: ("2", "4", "5more")}


def test_a_much_used_word_does_not_turn_measurements_into_categories(refusal):
    assert "'unknown' in column 'x' is not a number (3 more" in refusal(column(1.5, 2.5, *["unknown"] * 4))


def test_a_number_among_words_is_text_with_a_warning(read):
    dataset = read(column("golf", "polo", 504, "golf"))
    assert dataset.levels == {0: ("504", "golf", "polo")}
    assert "line 4" in dataset.warnings[0]


@pytest.mark.parametrize("form", ["{} CC", "{}kg", "{} m²", "{}.0 km/h", "{} °C", "${} each"])
@pytest.mark.parametrize("keys", [{}, {"numeric": "x"}, {"target": "x"}])
def test_numbers_with_one_unit_are_numbers(read, form, keys):
    numbers = [900, 17, *range(30, 50, 2)]
    dataset = read(column(*map(form.format, numbers)), **keys)
    assert (dataset.target if "target" in keys else dataset.inputs[:, 0]).tolist() == numbers
    assert any("without its unit" in note for note in dataset.notes)


@pytest.mark.parametrize("cells", [("36 months", "60 months"), ("Rs. 36", "Rs. 60")])
def test_a_few_values_with_a_unit_are_numbers_only_when_asked(read, refusal, cells):
    assert read(column(*cells)).levels == {0: cells}
    assert read(column(*cells, "NA"), numeric="x").inputs[:, 0].tolist() == [36, 60]
    assert read(column(*cells), target="x").classes == cells


@pytest.mark.parametrize("odd", ["5 lb", "5", "5 Kg"])
@pytest.mark.parametrize("keys", [{}, {"numeric": "x"}])
def test_a_cell_with_another_unit_is_refused(refusal, odd, keys):
    message = refusal(column(*(f"{weight}.5 kg" for weight in range(12)), odd), **keys)
    assert f"line 14: '{odd}' in column 'x' has another unit" in message


@pytest.mark.parametrize(
    ("cells", "keys"),
    [
        (["red", "green", "red"], {"numeric": "x"}),
        ([1, 2, *(f"{n}-{n + 9}" for n in range(10, 90, 10))], {"target": "x"}),
        ([1, 2, "3 ft 1", "5 ft 2", "6 ft"], {"numeric": "x"}),
        (["1.5", "2.5", "3.5"], {"decimal": ","}),
    ],
)
def test_missing_marks_are_not_advised_where_most_cells_fail(refusal, cells, keys):
    assert "`missing_marks" not in refusal(column(*cells), **keys)


def test_codes_give_words_numbers(read, refusal):
    codes = {"X": {"small": 1, "large": 2.5}}
    assert read(column("large", "small"), codes=codes).inputs[:, 0].tolist() == [2.5, 1]
    assert "line 3: 'huge'" in refusal(column("large", "huge"), codes=codes)


@pytest.mark.parametrize(
    "date", ["2024-01-31", "31/01/2024", "31.01.24", "31 Jan 2024", "2024-01-31 10:00:00"]
)
def test_dates_are_read_as_days(read, date):
    dataset = read(f"when,x,y\n{date},1,2\n{date},3,5\n")
    assert dataset.dates == {0: True}
    assert dataset.inputs[0, 0] // 1 == 19753  # from 1970 to the 31st of January 2024


def test_dates_become_days_when_asked(read, refusal):
    assert read(column("1970-01-03", "1970-01-01T12:00"), numeric="x").inputs[:, 0].tolist() == [2, 0.5]
    assert "not written like 2024-01-31" in refusal(column("01/02/2024", "02/02/2024"), numeric="x")


def test_a_target_of_text_is_refused_where_numbers_are_asked_for(refusal):
    assert "'a' in column 'kind' is text, but the target" in refusal("x,kind\n1,a\n2,b\n", classes=False)
