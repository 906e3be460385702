def test_undo_in_the_chat_view_takes_back_an_adjournment(notebook):
    from playwright.sync_api import expect

    notes = "publish plan Dig at nine\npublish hoard --to owl Under the oak\nhistory"
    notebook.create(["%load_ext moollm_nb\n%world play salon", f"%%room\n{notes}", "%chat"])
    notebook.run(0)
    history = notebook.run(1).locator("table")
    expect(history).to_contain_text("publish a private artifact")
    view = notebook.run(2).locator(".moollm-chat")

    def send(text):
        view.get_by_label("Message", exact=True).fill(text)
        notebook.page.keyboard.press("Enter")

    send("/adjourn")
    expect(view).to_contain_text("Type /resume")
    send("/undo")
    expect(view).to_contain_text("Undid: adjourn")
    expect(view).not_to_contain_text("Type /resume")
    send("Who won the race?")
    expect(view).to_contain_text("I was miles ahead!")
    notebook.screenshot("conversation-history")
