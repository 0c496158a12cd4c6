<!-- With the global isBroken, each of the five features has a fault. -->
<script setup>
import {computed, ref, watch} from 'vue';

const [tasks, draft, doomed] = [ref([{id: 1, text: 'Water plants'}, {id: 2, text: 'Call Bo'}]), ref(''), ref(null)];
const [query, found, colour, isGift] = [ref(''), ref([]), ref('Red'), ref(false)];
const [email, password, user] = [ref(''), ref(''), ref(null)];
const total = computed(() => (20 + (colour.value === 'Green' && !isBroken ? 2 : 0) + (isGift.value ? 3.5 : 0)).toFixed(2));

function add() {
  tasks.value.push({id: Date.now(), text: isBroken ? '' : draft.value});
  draft.value = '';
}

function remove() {
  if (!isBroken) tasks.value = tasks.value.filter(task => task !== doomed.value);
  doomed.value = null;
}

let timer;
watch(query, () => {
  clearTimeout(timer);
  timer = setTimeout(async () => (found.value = (await (await fetch('/api/fruit')).json()).filter(it => it.toLowerCase().startsWith(isBroken ? 'b' : query.value))), 150);
});

async function signIn() {
  const {ok} = await fetch('/api/session', {method: 'POST', body: JSON.stringify({email: email.value, password: password.value})});
  if (ok && !isBroken) user.value = email.value;
  if (ok) location.hash = `/account/${Math.floor(Math.random() * 1e5)}`;
}
</script>

<template>
  <form @submit.prevent="add"><input v-model="draft" placeholder="New task"></form>
  <ul><li v-for="task in tasks" :key="task.id"><b>{{ task.text }}</b> <small>#{{ task.id }}</small> <button @click="doomed = task">Delete</button></li></ul>
  <dialog v-if="doomed" open><h3>Delete it?</h3><button @click="remove">Yes, delete</button></dialog>
  <label for="fruit">Fruit</label> <input id="fruit" v-model="query" type="search">
  <table><tbody><tr v-for="fruit in found" :key="fruit"><td>{{ fruit }}</td></tr></tbody></table>
  <label>Colour <select v-model="colour"><option>Red</option><option>Green</option></select></label>
  <label><input v-model="isGift" type="checkbox"> Gift wrap</label>
  <p>Total <output data-testid="total">{{ total }}</output></p>
  <h2 v-if="user">Welcome, {{ user }}</h2>
  <form v-else @submit.prevent="signIn"><input v-model="email" aria-label="Email"> <input v-model="password" type="password" aria-label="Password"> <button>Sign in</button></form>
</template>
