"""A small world with one of everything, in as many dialects as will fit."""

FAIR = {
    "ADVENTURE.yml": """
        adventure:
          name: The Fair
          parameters: {crowd: 2}
          goals:
            shine: {when: has(lamp), description: Find a light., hints: [It is on the green.]}
        player: {character: folk/ann/}
    """,
    "folk/.meta.yml": "meta: {type: system, requires_room_yml: false}\n",
    "folk/ann/CHARACTER.yml": """
        character:
          name: Ann
          home: stall/
          location: green/  # where she is
          needs: {fun: 5}
          inventory: [rumour]
          stacks: {token: 3}
    """,
    "folk/ann/inventory/ticket.yml": "name: Ticket\ntags: [paper]\n",
    "folk/bob.yml": """
        character: {name: Bob, location: green/, autonomous: true, needs: {fun: 2}}
    """,
    "green/ROOM.yml": """
        room:
          name: The Green
          description: {short: Grass., long: Trodden grass.}
          world_position: {x: 0, y: 0}
          context: [It is a holiday.]
          remember_visitors: true
          exits:
            east: ../stall/
            down: {to: ../crypt/, locked: true, lock: {key: key}}
            mill: ../mill/
          regions:
            corner: {description: A quiet corner., objects: [{name: Stool, contents: [moss]}]}
          objects:
            - {name: Balloon, colour: red}
            - name: Hamper
              contents: [pie, {jar: {contents: [jam]}}]
            - box: A plain box.
          npcs:
            barker: Shouts all day.
          stacks:
            arrow: 40
            sword: {count: 3, instances: [{id: flame}, {id: frost}]}
          logistics: {mode: passive-provider, load: 7}
    """,
    "green/lamp.yml": "object:\r\n  name: Lamp\r\n  type: light_source\r\n  state: off\r\n",
    "green/key.yaml": "item: {name: Key, tags: [metal, small]}\n",
    "green/chest.yml": """
        object:
          name: Chest
          open: true
          contents:
            - apple
            - {name: Purse, contents: [coin, key]}
            - apple
            - note: It is blank.
    """,
    "green/crate/OBJECT.yml": "object: {name: Crate}\n",
    "green/crate/nail.yml": "object: {name: Nail, tags: metal}\n",
    "green/drum.yml": """
        object:
          name: Drum
          home: green/
          beats: 0
          actions:
            BEAT: {score: 60, satisfies: {fun: 2}, do: [{add: {beats: 1}}, {say: Boom.}]}
    """,
    "green/kiosk.yml": "name: Kiosk\nportable: false\nmenu: [Bun (1 token)]\n",
    "folk/ann/inventory/cap.yml": "name: Cap\nworn: true\n",
    "green/scarf.yml": "name: Scarf\n",
    "green/cider.yml": "name: Cider\n",
    "green/joker.yml": "card: {name: Joker, parameters: {luck: 1}}\n",
    "green/turtle.yml": "turtle: {position: {x: 0, y: 0}, heading: 0}\n",
    "green/cart.yml": "room: {name: Cart, is_vehicle: true, world_position: {x: 0, y: 0}}\n",
    "green/tent.yml": "name: Tent\ntype: [room, furniture]\nzones: {porch: A flap.}\n",
    "green/café menu ☕.txt": "Tea, and more tea.\n",
    "green/inbox/letter.txt": "Dear all.\n",
    "stall/ROOM.yml": """
        name: Stall
        world_position: {x: 1, y: 0}
        stack_limit: 30
        exits:
          - {direction: west, to: ../green/}
        logistics:
          mode: requester
          request_list: [{item: arrow, count: 20}, {tags: [metal], count: 2}]
    """,
    "stall/lamp.yml": "object: {name: Lamp, type: light_source, lit: true}\n",
    "stall/cat-tom.yml": "name: Tom\n",
    "stall/ne/ne-1-1/ROOM.yml": "room: {type: grid-cell, stacks: {arrow: 5}}\n",
    "stall/den/ROOM.yml": "room: {name: Den, type: region, access: {visibility: secret}}\n",
    "crypt/ROOM.yml": "room: {name: Crypt, lighting: none, exits: {up: ../green/}}\n",
    "crypt/bone.yml": 'object:\n  name: "Old" bone\n',
    "mill/ROOM.yml": "room: {name: Mill, exits: {next: ../stall/, green: ../green/}}\n",
    "mill/inbox/wheat.txt": "Wheat.\n",
    "mill/failed/chaff.txt": "Chaff.\n",
}
